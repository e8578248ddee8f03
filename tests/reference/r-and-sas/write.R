# Writes the small synthetic files of this folder. Run it here, with the haven package installed.
visits <- data.frame(
  pain = c(1.5, NA, 0, 4),
  count = c(1L, 2L, NA, 4L),
  dose = factor(c("high", "low", NA, "low"), levels = c("low", "unused", "high")),
  town = c("Z\u00fcrich", NA, "Bern", "Bern"),
  cured = c(TRUE, NA, FALSE, TRUE),
  day = as.Date(c("2024-01-31", NA, "1969-12-31", "2024-03-01")),
  seen = as.POSIXct(c("2024-07-01 06:00", NA, "2024-01-01 18:00", "2024-01-02 00:00"), tz = "America/New_York"),
  wait = as.difftime(c(5, 10, NA, 20), units = "mins"),
  id = 1:4
)
attr(visits$pain, "label") <- "Pain score"
plain <- visits[c("pain", "town", "day")]
visits$scaled <- scale(c(1, 2, 3, 2), scale = FALSE)
visits$wide <- matrix(1:8, 4)
visits$nested <- list(1, 2:3, "a", NULL)
visits$mood <- haven::labelled_spss(c(2, 1, 9, 2), c(sad = 1, glad = 2, refused = 9), na_values = 9, label = "Mood")
saveRDS(visits, "visits.rds")
saveRDS(tibble::as_tibble(plain), "old.rds", version = 2, compress = "bzip2")
saveRDS(1:3, "vector.rds")

before <- data.frame(x = c(1, 2, 3), y = c(2, 4, 7), row.names = c("a", "b", "c"))
after <- list(trial = data.frame(x = c(5, 6), y = c(1, 0)))
model <- lm(y ~ x, before)
twice <- function(x) 2 * x
save(model, twice, before, after, plain, file = "workspace.RData", compress = "xz")
saveRDS(list(fit = glm(x ~ y, poisson, before), data = before), "with-glm.rds", compress = "xz")

plain$town[is.na(plain$town)] <- ""
plain$seen <- as.POSIXct(c("2024-07-01 06:00", NA, "2024-01-01 18:00", "2024-01-02 00:00"), tz = "UTC")
plain$clock <- hms::hms(hours = c(1, 2.5, NA, 0))
attr(plain$pain, "label") <- "Pain score"
haven::write_xpt(plain, "visits.xpt", version = 5)
haven::write_sas(plain, "visits.sas7bdat")
