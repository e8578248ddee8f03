"""The same floor in Python, with statsmodels, or pyfixest where effects are absorbed.

python bare_model.py DATA.csv linear|logistic|poisson|negative_binomial "y ~ a + b | id"
"""

import sys

import pandas as pd

path, family, formula = sys.argv[1:]
data = pd.read_csv(path)
if "|" in formula:
    import pyfixest

    print(pyfixest.feols(formula, data, vcov={"CRV1": formula.split("|")[1].split()[0]}).tidy())
elif family == "negative_binomial":
    from statsmodels.discrete.discrete_model import NegativeBinomial

    print(NegativeBinomial.from_formula(formula, data).fit(cov_type="HC0").summary())
else:
    import statsmodels.api as sm

    kind = sm.families.Binomial() if family == "logistic" else sm.families.Poisson()
    print(sm.GLM.from_formula(formula, data, family=kind).fit(cov_type="HC0").summary())
