# The course's environment from conda-forge. Run in this folder:
#     conda env create --file environment.yml && conda activate robust-fitting && jupyter lab
name: robust-fitting
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - jupytext>=1.16
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbformat>=5.10
  - nbval>=0.11
  - numba>=0.61
  - numpy>=2.0
  - pillow>=10
  - pytest>=8
  - rich>=13
  - scikit-image>=0.26
  - scipy>=1.13
  - pip
  # The course itself, with the photographs, OpenCV without a GUI, and the newest nbgrader and typer.
  - pip:
      - --editable .[course]
