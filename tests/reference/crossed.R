# Writes synthetic-crossed.csv and crossed.json: specs in which each two features meet, and what R gives for them.
#   Rscript tests/reference/crossed.R
# Needs the packages estimatr, fixest, survey and jsonlite.
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
fixest::setFixest_notes(FALSE)
set.seed(2)

# 24 shops over 30 weeks. A shop lies in one district, which is numbered within its region; inspectors cross shops.
d <- expand.grid(week = 1:30, shop = 1:24)
d <- d[runif(nrow(d)) > 0.03, ]
n <- nrow(d)
own <- rnorm(24, 0, 0.3)[d$shop]
d$region <- c("north", "south", "west")[(d$shop - 1) %/% 8 + 1]
d$unit <- (d$shop - 1) %/% 2 %% 4 + 1
d$district <- paste0(d$region, d$unit)
d$inspector <- paste0("i", sample(8, n, TRUE))
d$weather <- sample(c("dry", "wet"), n, TRUE)
d$open <- as.numeric(runif(n) > 0.1 & !d$district %in% c("north1", "west3"))  # the filter empties two units
d$g <- sample(c("a", "b"), n, TRUE)
d$x <- round(rnorm(n, own), 2)
d$w <- round(runif(n, 0.5, 3), 1)
d$k <- sample(3, n, TRUE)
linear <- 0.4 * d$x + 0.3 * (d$g == "b") + own + rnorm(30, 0, 0.2)[d$week]
d$y <- round(linear + rnorm(n), 2)
d$yes <- rbinom(n, 1, plogis(linear))
d$visits <- rpois(n, exp(1 + linear))
d$x[sample(n, 12)] <- NA
d$shop <- paste0("s", d$shop)
write.csv(d, file.path(here, "synthetic-crossed.csv"), row.names = FALSE, na = "")
d$earlier <- d$x[match(paste(d$shop, d$week - 1), paste(d$shop, d$week))]

features <- list(
  family = c("linear", "logistic", "poisson"),
  absorbed = c("none", "shop", "inspector", "shop + inspector"),
  errors = c("HC1", "CR1", "CR2", "two-way", "rows", "units"),  # the last two are a survey's
  weights = c("none", "precision", "counts", "survey"),
  filter = c("no", "yes"), by = c("no", "yes"), lag = c("no", "yes"), private = c("no", "yes")
)
all <- expand.grid(features, stringsAsFactors = FALSE)
all <- all[(all$weights == "survey") == (all$errors %in% c("rows", "units")), ]
all <- all[all$family != "logistic" | all$absorbed == "none", ]  # refused, as biased
all <- all[sample(nrow(all)), ]

# Take the case with most pairs that have not yet met, until all have.
pairs <- apply(combn(names(features), 2), 2, function(two) paste(two[1], all[[two[1]]], two[2], all[[two[2]]]))
chosen <- c()
while (max(gain <- rowSums(matrix(!pairs %in% pairs[chosen, ], nrow(all)))) > 0) chosen <- c(chosen, which.max(gain))

spec_of <- function(case) {
  outcome <- c(linear = "y", logistic = "yes", poisson = "visits")[[case$family]]
  formula <- paste(outcome, "~ x + g", if (case$lag == "yes") "+ lag(x, 1)", if (case$absorbed != "none") paste("|", case$absorbed))
  Filter(Negate(is.null), list(
    data = list(time = "week", subject = "shop"), formula = trimws(gsub(" +", " ", formula)), family = case$family, focus = "x",
    errors = switch(case$errors, HC1 = "HC1", CR1 = list(cluster = "district", kind = "CR1"), CR2 = list(cluster = "district"),
                    `two-way` = list(cluster = c("district", "week")), rows = "robust", units = list(cluster = "unit")),
    weights = switch(case$weights, precision = "w", counts = list(counts = "k"), survey = list(survey = "w", strata = "region")),
    filter = if (case$filter == "yes") "open == 1", by = if (case$by == "yes") "weather",
    report = if (case$private == "yes") list(private = TRUE)
  ))
}

exactly <- glm.control(epsilon = 1e-14, maxit = 50)
fit_of <- function(case, keep) {
  outcome <- c(linear = "y", logistic = "yes", poisson = "visits")[[case$family]]
  terms <- c("x", "g", if (case$lag == "yes") "earlier")
  listed <- sub("^g$", "gb", terms)
  with_dummies <- reformulate(c(terms, if (case$absorbed != "none") case$absorbed), outcome)
  family <- switch(case$family, linear = gaussian(), logistic = quasibinomial(), poisson = quasipoisson())
  found <- function(b, v, n, ...) list(n = n, estimate = unname(b[listed]), std_error = unname(sqrt(diag(v))[listed]), ...)
  if (case$weights == "survey") {
    design <- survey::svydesign(if (case$errors == "units") ~unit else ~1, strata = ~region, weights = ~w, data = d, nest = TRUE)
    m <- survey::svyglm(with_dummies, design[keep, ], family = family, control = exactly)
    return(found(coef(m), vcov(m), nobs(m), p_value = if (case$absorbed == "none") unname(coef(summary(m))[listed, 4])))
  }
  rows <- d[keep & complete.cases(d[terms]), ]
  if (case$weights == "counts") rows <- rows[rep(seq_len(nrow(rows)), rows$k), ]
  rows$weight <- if (case$weights == "precision") rows$w else 1
  if (case$errors == "CR2") {  # on the weighted working problem, which for plain least squares is the data itself
    m <- glm(with_dummies, family, rows, weights = weight, control = exactly)
    X <- model.matrix(m) * sqrt(m$weights)
    z <- (m$linear.predictors + m$residuals) * sqrt(m$weights)
    m <- estimatr::lm_robust(z ~ 0 + X, clusters = rows$district)
    at <- paste0("X", listed)
    return(list(n = nrow(rows), estimate = unname(coef(m)[at]), std_error = unname(m$std.error[at]), p_value = unname(m$p.value[at])))
  }
  formula <- as.formula(paste(outcome, "~", paste(terms, collapse = "+"), if (case$absorbed != "none") paste("|", case$absorbed)))
  errors <- switch(case$errors, HC1 = "hetero", CR1 = ~district, `two-way` = ~district + week)
  m <- if (case$family == "linear") fixest::feols(formula, rows, weights = ~weight, fixef.tol = 1e-10) else
    fixest::feglm(formula, rows, family = sub("quasi", "", family$family), weights = ~weight, glm.tol = 1e-12, fixef.tol = 1e-10)
  found(coef(m), vcov(m, vcov = errors), nobs(m))
}

cases <- list()
for (i in chosen) {
  case <- all[i, ]
  keep <- case$filter == "no" | d$open == 1
  groups <- if (case$by == "yes") sapply(c("dry", "wet"), function(g) fit_of(case, keep & d$weather == g), simplify = FALSE)
  switched <- names(case)[case == "yes"]
  name <- paste(c(case$family, case$absorbed, case$errors, case$weights, switched), collapse = ", ")
  cases[[name]] <- list(spec = spec_of(case), whole = fit_of(case, keep), groups = groups)
}

# Two ways to cluster, so few that the covariance has a negative eigenvalue.
few <- d[d$week <= 12 & !is.na(d$x), ]
negative <- lapply(c("y ~ x + g + w + inspector", "y ~ x + g + w + k + open | inspector"), function(formula) {
  m <- fixest::feols(as.formula(formula), few, fixef.tol = 1e-10)
  raw <- suppressWarnings(vcov(m, ~week + region, vcov_fix = FALSE))
  stopifnot(min(eigen(raw)$values) < -1e-6)
  list(spec = list(formula = formula, focus = "x", filter = "week <= 12", errors = list(cluster = c("week", "region"))),
       std_error = unname(sqrt(diag(suppressWarnings(vcov(m, ~week + region))))))
})
jsonlite::write_json(list(pairs = cases, negative = negative), file.path(here, "crossed.json"),
                     auto_unbox = TRUE, digits = I(11), pretty = TRUE, null = "null")
