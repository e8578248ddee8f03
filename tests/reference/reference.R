# Writes synthetic.csv, synthetic-panel.csv and expected.json, the values that the tests hold reportgen to.
#   Rscript tests/reference/reference.R
# Needs the packages sandwich, lmtest, car, marginaleffects, estimatr, fixest, survey and jsonlite.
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
  clustered = model(list(formula = text, errors = list(cluster = "firm", kind = "CR1")), plain, by_firm, firms - 1),
  hac = model(list(formula = text, errors = list(hac = 3, time = "t")), plain,
              function(m) NeweyWest(m, lag = 3, order.by = d$t, prewhite = FALSE)),
  weighted = model(list(formula = text, weights = "w"), weighted),
  weighted_clustered = model(list(formula = text, weights = "w", errors = list(cluster = "firm", kind = "CR1")), weighted, by_firm, firms - 1),
  counts = model(list(formula = text, weights = list(counts = "k")), counted),
  counts_clustered = model(list(formula = text, weights = list(counts = "k"), errors = list(cluster = "firm", kind = "CR1")), counted, by_firm, firms - 1),
  no_intercept = model(list(formula = "y ~ 0 + x + z"), lm(y ~ 0 + x + z, d)),
  cell_means = model(list(formula = "y ~ 0 + g"), lm(y ~ 0 + g, d)),
  log10 = model(list(formula = "log10(y) ~ log(x) + sqrt(w)"), lm(log10(y) ~ log(x) + sqrt(w), d)),
  interactions = model(list(formula = "y ~ (x + z + g)^2"), lm(y ~ (x + z + g)^2, d)),
  nested = model(list(formula = "y ~ g / x"), lm(y ~ g / x, d)),
  spline = model(list(formula = "y ~ bs(x, df=5) + scale(z)"), lm(y ~ bs(x, df = 5) + scale(z), d)),
  blanks = model(list(formula = "y ~ x + gaps"), lm(y ~ x + gaps, d)),
  indicator = model(list(formula = "y ~ x + gaps", variables = list(gaps = list(missing = "indicator"))),
                    lm(y ~ x + filled + is.na(gaps), d)),
  polynomial = model(list(formula = "y ~ poly(x, 3) + z"), lm(y ~ poly(x, 3) + z, d)),
  probability = model(list(formula = "flag ~ x + z"), lm(flag ~ x + z, d))
)
for (type in paste0("HC", 0:3)) models[[type]] <- model(list(formula = text, errors = type), plain, hc(type))

effect <- function(formula, focus, change, variable = NULL, term = 1, rows = d) {
  m <- lm(as.formula(formula), d)
  found <- avg_comparisons(m, variables = setNames(list(change), focus), vcov = "HC3", newdata = rows)[term, ]
  spec <- list(formula = formula, focus = focus, errors = "HC3")
  if (!is.null(variable)) spec$variables <- setNames(list(variable), focus)
  list(spec = spec, estimate = found$estimate, std_error = found$std.error)
}
within_data <- function(step) d[d$x + step <= max(d$x), ]  # along a curve, no step may leave the data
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
  logged_predictor_with_step = effect("y ~ log(x) + g", "x", 2, list(step = 2), rows = within_data(2)),
  square = effect("y ~ x + I(x^2) + z", "x", 1, rows = within_data(1)),
  spline = effect("y ~ bs(x, df=5) + z", "x", 1, rows = within_data(1)),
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

# A panel of stores and weeks, for the other families and kinds of error.
p <- expand.grid(week = 1:14, store = paste0("s", 1:24), stringsAsFactors = FALSE)
p <- p[runif(nrow(p)) > 0.1, ]
m <- nrow(p)
store <- match(p$store, unique(p$store))
own <- rnorm(24, 0, 0.4)[store]
p$region <- c("north", "south", "west")[store %% 3 + 1]
p$x <- round(rnorm(m, 5 + own, 1.5), 2)
p$g <- sample(c("a", "b", "c"), m, TRUE)
p$hours <- round(runif(m, 1, 4), 1)
p$sw <- round(runif(m, 5, 40), 1)
p$y <- round(10 + 0.8 * p$x + (p$g == "c") + 3 * own + 0.1 * p$week + rnorm(m), 2)
p$yes <- rbinom(m, 1, plogis(-2.5 + 0.45 * p$x + 0.6 * (p$g == "c") + own))
p$visits <- rnbinom(m, 4, mu = p$hours * exp(-0.3 + 0.15 * p$x + 0.3 * (p$g == "b") + own))
write.csv(p, file.path(here, "synthetic-panel.csv"), row.names = FALSE)

table_of <- function(spec, estimate, se, ...) list(spec = spec, estimate = unname(estimate), std_error = unname(se), ...)
exactly <- glm.control(epsilon = 1e-14, maxit = 50)
logit <- glm(yes ~ x + g, binomial, p, control = exactly)
rate <- glm(visits ~ x + g + offset(log(hours)), poisson, p, control = exactly)
from_glm <- function(spec, fit, v) table_of(spec, coef(fit), sqrt(diag(v)), aic = AIC(fit), deviance = deviance(fit),
                                            null_deviance = fit$null.deviance, log_likelihood = c(logLik(fit)))
logistic <- function(...) list(formula = "yes ~ x + g", family = "logistic", ...)
poisson_spec <- function(...) list(formula = "visits ~ x + g", family = "poisson", exposure = "hours", ...)
cr1 <- function(...) list(cluster = c(...), kind = "CR1")
from_estimatr <- function(spec, fit) table_of(spec, coef(fit), fit$std.error, p_value = unname(fit$p.value))
from_fixest <- function(spec, fit, ...) table_of(spec, coef(fit), c(fixest::se(fit)), ...)
from_survey <- function(spec, fit) table_of(spec, coef(fit), sqrt(diag(vcov(fit))))
two_ways <- fixest::feols(y ~ x + g | store + week, p, cluster = ~store, fixef.tol = 1e-10)
sampled <- survey::svydesign(~store, strata = ~region, weights = ~sw, data = p)
surveyed <- list(weights = list(survey = "sw", strata = "region"), errors = list(cluster = "store"))
panel <- list(
  logistic_classical = from_glm(logistic(errors = "classical"), logit, vcov(logit)),
  logistic_hc3 = from_glm(logistic(errors = "HC3"), logit, vcovHC(logit, "HC3")),
  logistic_clustered = from_glm(logistic(errors = cr1("store")), logit, vcovCL(logit, ~store, type = "HC1")),
  poisson_classical = from_glm(poisson_spec(errors = "classical"), rate, vcov(rate)),
  poisson_hc0 = from_glm(poisson_spec(errors = "HC0"), rate, vcovHC(rate, "HC0")),
  cr2 = from_estimatr(list(formula = "y ~ x + g", errors = list(cluster = "store")), estimatr::lm_robust(y ~ x + g, p, clusters = store)),
  two_way = from_fixest(list(formula = "y ~ x + g", errors = cr1("store", "week")), fixest::feols(y ~ x + g, p, cluster = ~store + week)),
  absorbed = from_fixest(list(formula = "y ~ x + g | store + week", errors = cr1("store")), two_ways,
                         within_r2 = unname(fixest::r2(two_ways, "wr2")), adj_r2 = unname(fixest::r2(two_ways, "ar2"))),
  absorbed_classical = from_fixest(list(formula = "y ~ x | store", errors = "classical"), fixest::feols(y ~ x | store, p, vcov = "iid")),
  absorbed_two_way = from_fixest(list(formula = "y ~ x | store + week", errors = cr1("store", "week")),
                                 fixest::feols(y ~ x | store + week, p, cluster = ~store + week, fixef.tol = 1e-10)),
  absorbed_poisson = from_fixest(list(formula = "visits ~ x + g | store + week", family = "poisson", errors = cr1("store")),
                                 fixest::fepois(visits ~ x + g | store + week, p, cluster = ~store, glm.tol = 1e-12, fixef.tol = 1e-10)),
  survey = from_survey(c(formula = "y ~ x + g", surveyed), survey::svyglm(y ~ x + g, sampled)),
  survey_logistic = from_survey(c(logistic(), surveyed), survey::svyglm(yes ~ x + g, sampled, family = quasibinomial, control = exactly))
)
average <- function(spec, fit, change, ...) {
  found <- avg_comparisons(fit, variables = change, vcov = "HC3", ...)[1, ]
  list(spec = c(spec, focus = names(change), errors = "HC3"), estimate = found$estimate, std_error = found$std.error)
}
panel_effects <- list(
  chance_by_level = average(logistic(variables = list(g = list(reference = "a", compare = "b"))), logit, list(g = "reference")),
  rate_by_level = average(poisson_spec(variables = list(g = list(reference = "a", compare = "b"))), rate, list(g = "reference"), comparison = "lnratioavg"),
  weighted_slopes = average(list(formula = "y ~ x * g", weights = "sw", variables = list(x = list(step = 1))),
                            lm(y ~ x * g, p, weights = sw), list(x = 1), wts = p$sw)
)

expected <- list(
  panel = panel, panel_effects = panel_effects,
  versions = c(list(R = R.version.string), sapply(c("sandwich", "lmtest", "car", "marginaleffects", "estimatr", "fixest", "survey"), function(p) format(packageVersion(p)))),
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
