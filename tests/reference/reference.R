# Writes synthetic.csv and expected.json, the values that the tests hold reportgen to.
#   Rscript tests/reference/reference.R
# Needs the packages sandwich, lmtest, car, marginaleffects and jsonlite.
suppressMessages({library(sandwich); library(lmtest); library(car); library(marginaleffects); library(splines)})
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))

set.seed(1)
n <- 160
d <- data.frame(x = round(rlnorm(n, 2, 0.6), 2), g = sample(c("a", "b", "c"), n, TRUE, c(3, 4, 2)))
d$z <- round(0.3 * d$x + rnorm(n, 5, 2) + (d$g == "b"), 2)
d$flag <- rbinom(n, 1, 0.4)
d$w <- round(runif(n, 0.3, 3), 2)
d$k <- rpois(n, 1.5) + 1
d$firm <- paste0("f", sample(25, n, TRUE))
d$t <- sample(n)
d$gaps <- ifelse(runif(n) < 0.15, NA, round(rnorm(n, 10, 2), 1))
d$y <- round(exp(3 + 0.5 * log(d$x) + 0.04 * d$z + 0.2 * (d$g == "c") + 0.1 * d$flag + rnorm(n, 0, 0.2)), 2)
d$even <- round(50 + 2 * d$z + 4 * (d$g == "b") + rnorm(n, 0, 3), 2)
write.csv(d, file.path(here, "synthetic.csv"), row.names = FALSE, na = "")
d$g <- factor(d$g)

hc <- function(type) function(m) vcovHC(m, type)
model <- function(spec, m, covariance = NULL, df = df.residual(m)) {
  s <- summary(m)
  v <- if (is.null(covariance)) vcovHC(m, "HC3") else covariance(m)
  se <- sqrt(diag(v))
  if (is.null(covariance)) se <- pmax(se, s$coefficients[, 2])
  b <- coef(m)
  slopes <- names(b) != "(Intercept)"
  wald <- drop(b[slopes] %*% solve(v[slopes, slopes], b[slopes])) / sum(slopes)
  list(
    spec = spec, n = nobs(m), r2 = s$r.squared, adj_r2 = s$adj.r.squared, sigma = s$sigma,
    rmse = sqrt(deviance(m) / nobs(m)), aic = AIC(m), bic = BIC(m), log_likelihood = c(logLik(m)),
    f = unname(s$fstatistic[1]), wald = if (is.null(covariance)) min(wald, s$fstatistic[1]) else wald,
    coefficients = data.frame(
      estimate = b, std_error = se, std_error_classical = s$coefficients[, 2], t = b / se,
      p_value = 2 * pt(-abs(b / se), df), ci_low = b - qt(0.975, df) * se, ci_high = b + qt(0.975, df) * se,
      row.names = NULL
    )
  )
}
text <- "y ~ x + z + g"
plain <- lm(y ~ x + z + g, d)
weighted <- lm(y ~ x + z + g, d, weights = w)
repeated <- d[rep(seq_len(n), d$k), ]
counted <- lm(y ~ x + z + g, repeated)
by_firm <- function(m) vcovCL(m, cluster = ~firm, type = "HC1")
firms <- length(unique(d$firm))
d$filled <- ifelse(is.na(d$gaps), 0, d$gaps)

models <- list(
  default = model(list(formula = text), plain),
  classical = model(list(formula = text, errors = "classical"), plain, vcov),
  clustered = model(list(formula = text, errors = list(cluster = "firm")), plain, by_firm, firms - 1),
  hac = model(list(formula = text, errors = list(hac = 3, time = "t")), plain,
              function(m) NeweyWest(m, lag = 3, order.by = d$t, prewhite = FALSE)),
  weighted = model(list(formula = text, weights = "w"), weighted),
  weighted_clustered = model(list(formula = text, weights = "w", errors = list(cluster = "firm")), weighted, by_firm, firms - 1),
  counts = model(list(formula = text, weights = list(counts = "k")), counted),
  counts_clustered = model(list(formula = text, weights = list(counts = "k"), errors = list(cluster = "firm")), counted, by_firm, firms - 1),
  no_intercept = model(list(formula = "y ~ 0 + x + z"), lm(y ~ 0 + x + z, d)),
  cell_means = model(list(formula = "y ~ 0 + g"), lm(y ~ 0 + g, d)),
  log10 = model(list(formula = "log10(y) ~ log(x) + sqrt(w)"), lm(log10(y) ~ log(x) + sqrt(w), d)),
  interactions = model(list(formula = "y ~ (x + z + g)^2"), lm(y ~ (x + z + g)^2, d)),
  nested = model(list(formula = "y ~ g / x"), lm(y ~ g / x, d)),
  spline = model(list(formula = "y ~ bs(x, df=5) + scale(z)"), lm(y ~ bs(x, df = 5) + scale(z), d)),
  blanks = model(list(formula = "y ~ x + gaps"), lm(y ~ x + gaps, d)),
  indicator = model(list(formula = "y ~ x + gaps", variables = list(gaps = list(missing = "indicator"))),
                    lm(y ~ x + filled + is.na(gaps), d)),
  probability = model(list(formula = "flag ~ x + z"), lm(flag ~ x + z, d))
)
for (type in paste0("HC", 0:3)) models[[type]] <- model(list(formula = text, errors = type), plain, hc(type))

effect <- function(formula, focus, change, variable = NULL, term = 1) {
  m <- lm(as.formula(formula), d)
  found <- avg_comparisons(m, variables = setNames(list(change), focus), vcov = "HC3", newdata = d)[term, ]
  spec <- list(formula = formula, focus = focus, errors = "HC3")
  if (!is.null(variable)) spec$variables <- setNames(list(variable), focus)
  list(spec = spec, estimate = found$estimate, std_error = found$std.error)
}
tenth_more <- function(x) data.frame(x, x * 1.1)
effects <- list(
  number = effect(text, "x", 1),
  step = effect(text, "x", 5, list(step = 5)),
  category = effect(text, "g", "reference", list(compare = "c"), term = 2),
  other_reference = effect(text, "g", c("c", "a"), list(reference = "c", compare = "a")),
  zero_one = effect("y ~ flag * x", "flag", c(0, 1)),
  logged_outcome = effect("log(y) ~ x + g", "x", 1),
  logged_predictor = effect("y ~ log(x) + g", "x", tenth_more),
  elasticity = effect("log(y) ~ log(x) + g", "x", tenth_more),
  logged_predictor_with_step = effect("y ~ log(x) + g", "x", 2, list(step = 2)),
  square = effect("y ~ x + I(x^2) + z", "x", 1),
  spline = suppressWarnings(effect("y ~ bs(x, df=5) + z", "x", 1)),
  times_category = effect("y ~ x * g", "x", 1),
  category_times_number = effect("y ~ x * g", "g", "reference", list(compare = "b")),
  times_number = effect("y ~ x * z", "x", 1)
)
crossed <- lm(y ~ x * g, d)
within <- avg_comparisons(crossed, variables = list(x = 1), by = "g", vcov = "HC3")
slopes <- list(estimate = within$estimate, std_error = within$std.error,
               p_value = waldtest(lm(y ~ x + g, d), crossed, vcov = hc("HC3"))[2, "Pr(>F)"])

influence <- function(m) {
  top <- order(-cooks.distance(m))[1:5]
  data.frame(row = top + 1, leverage = hatvalues(m)[top], standardised = rstandard(m)[top],
             cooks_distance = cooks.distance(m)[top], row.names = NULL)
}
gvif <- function(table) unname(table[, "GVIF"]^(1 / table[, "Df"]))
r2 <- function(terms) summary(lm(reformulate(c("1", terms), "y"), d))$r.squared
orders <- list(1:3, c(1, 3, 2), c(2, 1, 3), c(2, 3, 1), c(3, 1, 2), 3:1)
gains <- sapply(orders, function(o) diff(sapply(0:3, function(i) r2(c("x", "z", "g")[o[seq_len(i)]])))[order(o)])
e <- resid(plain) - mean(resid(plain))
even <- lm(even ~ z + g, d)
logged <- lm(log(y) ~ log(x) + z + g + flag, d)
new <- data.frame(x = 8, z = 9, g = "b", flag = 1)
range_of_log <- exp(predict(logged, new, interval = "prediction"))

expected <- list(
  versions = c(list(R = R.version.string), sapply(c("sandwich", "lmtest", "car", "marginaleffects"), function(p) format(packageVersion(p)))),
  models = models, effects = effects, slopes = slopes,
  vif = list(plain = gvif(vif(plain)), weighted = gvif(vif(weighted)),
             interaction = gvif(suppressMessages(vif(lm(y ~ x * g + z + w, d), type = "predictor")))),
  influence = list(plain = influence(plain), weighted = influence(weighted)),
  correlation = cor(d$x, d$z),
  standardised = unname(coef(lm(scale(y) ~ scale(x) + scale(z) + g, d))[2:3]),
  shares = setNames(as.list(rowMeans(gains)), c("x", "z", "g")),
  tests = list(
    `Breusch-Pagan` = unname(bptest(plain)$statistic), RESET = unname(resettest(plain)$statistic),
    `Jarque-Bera` = n / 6 * (mean(e^3)^2 / mean(e^2)^3 + (mean(e^4) / mean(e^2)^2 - 3)^2 / 4),
    `Durbin-Watson` = unname(dwtest(plain, order.by = d$t)$statistic)
  ),
  nested = list(classical = anova(lm(y ~ x, d), plain)[2, "F"], HC3 = waldtest(lm(y ~ x, d), plain, vcov = hc("HC3"))[2, "F"]),
  aic = list(level = AIC(plain), log = AIC(lm(log(y) ~ x + z + g, d)) + 2 * sum(log(d$y))),
  prediction = list(level = c(predict(even, new, interval = "prediction")),
                    log = c(range_of_log[1] * mean(exp(resid(logged))), range_of_log[2:3])),
  leave_one_firm_out_rmse = sqrt(mean(unlist(lapply(unique(d$firm), function(f)
    d$y[d$firm == f] - predict(lm(y ~ x + z + g, d[d$firm != f, ]), d[d$firm == f, ])))^2))
)
jsonlite::write_json(expected, file.path(here, "expected.json"), auto_unbox = TRUE, digits = I(13), pretty = TRUE)
