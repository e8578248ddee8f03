# Writes synthetic-counts.csv and negative_binomial.json: specs, and what MASS::glm.nb gives for them.
#   Rscript tests/reference/negative_binomial.R
# Needs the packages MASS, sandwich and jsonlite.
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
set.seed(3)

n <- 360
d <- data.frame(shop = paste0("s", rep(1:24, each = 15)), x = round(rnorm(n), 2), g = sample(c("a", "b", "c"), n, TRUE),
                hours = round(runif(n, 0.5, 4), 1), w = round(runif(n, 0.5, 3), 1), k = sample(3, n, TRUE))
mean <- exp(0.8 + 0.4 * d$x - 0.5 * (d$g == "b") + rep(rnorm(24, 0, 0.3), each = 15))
d$visits <- rnbinom(n, size = 1.5, mu = mean * d$hours)
d$wild <- rnbinom(n, size = 0.15, mu = 40 * mean)
d$even <- rbinom(n, 10, plogis(0.3 * d$x))  # spreads less than a Poisson count
write.csv(d, file.path(here, "synthetic-counts.csv"), row.names = FALSE)

tight <- glm.control(epsilon = 1e-12, maxit = 200)
case <- function(m, covariance = vcov(m), ..., kept = TRUE) {
  found <- list(spec = list(..., family = "negative_binomial"), estimate = unname(coef(m)[kept]),
                std_error = unname(sqrt(diag(covariance))[kept]), aic = AIC(m), bic = BIC(m), deviance = deviance(m),
                null_deviance = m$null.deviance, log_likelihood = c(logLik(m)))
  found$theta <- m$theta
  found
}
plain <- MASS::glm.nb(visits ~ x + g, d, control = tight)
rate <- MASS::glm.nb(visits ~ x + g + offset(log(hours)), d, control = tight)
f <- "visits ~ x + g"
cases <- list(
  plain = case(plain, formula = f, errors = "classical"),
  exposure = case(rate, formula = f, exposure = "hours", errors = "classical"),
  weights = case(MASS::glm.nb(visits ~ x + g, d, weights = w, control = tight), formula = f, weights = "w", errors = "classical"),
  counts = case(MASS::glm.nb(visits ~ x + g, d[rep(1:n, d$k), ], control = tight), formula = f, weights = list(counts = "k"),
                errors = "classical"),
  wild = case(MASS::glm.nb(wild ~ x + g, d, control = tight), formula = "wild ~ x + g", errors = "classical"),
  HC0 = case(rate, sandwich::vcovHC(rate, "HC0"), formula = f, exposure = "hours", errors = "HC0"),
  HC3 = case(rate, sandwich::vcovHC(rate, "HC3"), formula = f, exposure = "hours", errors = "HC3"),
  clustered = case(plain, sandwich::vcovCL(plain, d$shop, type = "HC1"), formula = f, errors = list(cluster = "shop", kind = "CR1")),
  absorbed = case(MASS::glm.nb(visits ~ x + g + shop, d, control = tight), kept = 2:4, formula = "visits ~ x + g | shop",
                  errors = "classical"),
  # Here glm.nb's theta runs off to infinity, with a warning. The limit is Poisson's model, with one parameter more.
  even = case(glm(even ~ x + g, poisson, d, control = tight), formula = "even ~ x + g", errors = "classical")
)
cases$even$aic <- cases$even$aic + 2
cases$even$bic <- cases$even$bic + log(n)

new <- data.frame(x = c(-1, 0, 1.5), g = c("b", "a", "c"), hours = c(1, 2, 4))
link <- predict(rate, new, se.fit = TRUE)
new$prediction <- exp(link$fit)
new$low <- qnbinom(0.025, size = rate$theta, mu = exp(link$fit - link$se.fit))
new$high <- qnbinom(0.975, size = rate$theta, mu = exp(link$fit + link$se.fit))
jsonlite::write_json(list(models = cases, predictions = new), file.path(here, "negative_binomial.json"),
                     auto_unbox = TRUE, digits = 12, pretty = TRUE)
