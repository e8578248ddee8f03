# Writes synthetic-trials.csv and trials.json: specs, and what glm(cbind(s, n - s) ~ ..., binomial) gives for them.
#   Rscript tests/reference/trials.R
# Needs the packages sandwich, marginaleffects and jsonlite.
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
set.seed(4)

rows <- 150
d <- data.frame(shop = paste0("s", rep(1:15, each = 10)), x = round(rnorm(rows), 2), g = sample(c("a", "b", "c"), rows, TRUE),
                n = ceiling(rlnorm(rows, 3, 1.2)))
d$s <- rbinom(rows, d$n, plogis(-1 + 0.5 * d$x - 0.6 * (d$g == "b") + rnorm(rows, 0, 0.4)))
write.csv(d, file.path(here, "synthetic-trials.csv"), row.names = FALSE)

fit <- function(formula, family = binomial) glm(formula, family, d, control = glm.control(epsilon = 1e-13))
case <- function(m, std_error, ...) {
  list(spec = list(...), estimate = unname(coef(m)), std_error = unname(std_error), aic = AIC(m), bic = BIC(m),
       deviance = deviance(m), null_deviance = m$null.deviance, log_likelihood = c(logLik(m)))
}
se <- function(covariance) sqrt(diag(covariance))
m <- fit(cbind(s, n - s) ~ x + g)
quasi <- fit(cbind(s, n - s) ~ x + g, quasibinomial)
shifted <- fit(cbind(s, n - s) ~ g + offset(x))
sized <- fit(cbind(s, n - s) ~ x * g + log(n))
models <- list(
  classical = c(case(m, se(vcov(m)), errors = "classical"), list(p_value = unname(coef(summary(m))[, 4]))),
  default = case(m, pmax(se(sandwich::vcovHC(m, "HC3")), se(vcov(quasi))), errors = "robust"),
  HC0 = case(m, se(sandwich::vcovHC(m, "HC0")), errors = "HC0"),
  clustered = case(m, se(sandwich::vcovCL(m, d$shop, type = "HC1")), errors = list(cluster = "shop", kind = "CR1")),
  offset = case(shifted, se(vcov(shifted)), formula = "s ~ g + offset(x)", errors = "classical"),
  "trials as a predictor" = case(sized, se(vcov(sized)), formula = "s ~ x * g + log(n)", errors = "classical")
)
effect <- marginaleffects::avg_comparisons(m, variables = "g", wts = d$n, newdata = d)
new <- predict(m, data.frame(x = 1, g = "b"), se.fit = TRUE)
found <- list(models = models, effect = list(estimate = effect$estimate, low = effect$conf.low),
              chance = unname(plogis(new$fit + qnorm(c(0.5, 0.025, 0.975)) * new$se.fit)))
jsonlite::write_json(found, file.path(here, "trials.json"), digits = NA, auto_unbox = TRUE, pretty = TRUE)
