# From this folder: conda env create -f environment.yml && conda activate bootlib && bootlib start
name: bootlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - formulaic>=1.1,<2
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.10,<4 # "matplotlib" would bring in Qt
  - numpy>=2.3,<3
  - openpyxl>=3.1,<4
  - pandas>=3.0,<4
  - pillow>=10,<14
  - scikit-learn>=1.8,<2
  - scipy>=1.16,<2
  - threadpoolctl>=3.5,<4
  - tqdm>=4.66,<5
  - pip
  - pip:
      - chardet>=7.8,<8 # conda-forge has only older releases
      - .
