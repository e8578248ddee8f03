"""The reported model, handed over to statsmodels so that an analyst can carry on there."""
