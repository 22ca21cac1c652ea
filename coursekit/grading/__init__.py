"""`course grade`: mark a class's notebooks without trusting them.

`batch` alone writes marks. It takes each student of a download through three steps:

    submission   chooses their notebook, and rebuilds it on the `exam`'s frame as a *paper*
    running      takes the paper through its cells, in two further processes:
      examiner     a trusted one, which runs the master's tests
      student      one in the `sandbox`, which runs the student's code and answers over the `wire`
    output       keeps the notebook for Formgrader, and writes the sheet, feedback and report
"""
