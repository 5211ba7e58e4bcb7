# conda env create -f environment.yml && conda activate annlab && annlab start
name: annlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - charset-normalizer>=3.4
  - ipykernel>=6.29
  - ipywidgets>=8.1.5
  - jinja2>=3.1.4
  - joblib>=1.4.2
  - jupyterlab>=4.3
  - jupytext>=1.16.4
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbformat>=5.10
  - nbval>=0.11
  - numba>=0.61
  - numpy>=2.0
  - openpyxl>=3.1.5
  - pandas>=2.2.3
  - pillow>=11.1
  - psutil>=6.0
  - pywavelets>=1.8
  - scikit-learn>=1.6
  - scipy>=1.15
  - statsmodels>=0.14.5
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - -e .
