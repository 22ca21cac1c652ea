"""`course grade`: mark a class's notebooks without trusting them.

batch       reads the download, and alone writes the marks
  sitting   takes one rebuilt notebook through its cells, under a `watchdog`
    examiner    a trusted process, which runs the master's tests
      student   a confined process, which runs the student's code and answers over the `wire`
"""
