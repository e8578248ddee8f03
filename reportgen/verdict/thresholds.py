"""Every threshold by which a check judges, each with its reason.

What only steers a search, such as how many columns to try, stays beside that search.
"""

from reportgen.results import health

# The one rule for a refit (rule.py). A margin is half a range.
MUCH = 1 / 3  # of the answer: a move that changes what a reader would plan on
SOME = 0.15  # of the answer: less is lost in how the figure is quoted
OUTSIDE = 1.0  # margins: the one figure lies outside the other's range
NEARLY_OUTSIDE = 0.6  # margins: the middle band, so that no sample jumps from solid to unsafe
SURE = 2.6  # standard errors of the move itself: chance gives that in one refit of a hundred
LIKELY = 2.2  # standard errors: the middle band of the same

# A range that should be wider
TOO_NARROW = 1.2  # times: a 95% range then misses twice as often as it claims
FAR_TOO_NARROW = 1.5  # times: it misses one time in five

# Unusual rows
FEW_ROWS_OUTSIDE = 2.0  # margins: rows picked for being extreme move an honest answer by one or so
BLURRED = 2.5  # times as wide with the rows as without: the range then says nothing of the rest
TOO_MANY_FOR_SLIPS = 0.2  # of the rows: more are a kind of row
COOKS_DISTANCE = 0.5  # the textbook's bound for one row
SAME_PREDICTIONS = 0.2  # of a miss: such moves add 2% to the misses
GROSS = 20  # standard deviations: no honest tail reaches so far

# Unused columns
SAME_THING = 0.9  # of the variation in ranks: the column is the focus or the outcome by another measure
BY_DEFINITION = 1e-3  # of the squared error: what rounding and a few slips would leave

# Shape
STRONG_PATTERN = 0.15  # of the squared error: plain to the eye in a chart of the misses
SLOPES_DIFFER = 2 / 3  # of the answer, from end to end: each end is then off by MUCH
OPPOSITE_SLOPE = 0.2  # of the steepest slope: a slighter one the other way is only a flat end
BETTER_MODEL = 0.9  # of the error on unseen rows: a cure that gains less is not worth a rebuild
IMPOSSIBLE = 0.05  # of the predictions: as many as a range is allowed to miss

# An outcome piled up at one end. A cap shrinks each slope by about the share that it holds (Greene).
PILE = 0.02  # of the rows: fewer shrink nothing that shows
LARGE_PILE = 0.1
VERY_LARGE_PILE = 0.2

# Groups that are compared: the share of their distributions that coincides
LITTLE_OVERLAP = 0.3  # two normal curves two standard deviations apart
BARE_OVERLAP = 0.15  # and three apart
UNEVEN_ARMS = 0.2  # the share that does not coincide, for arms half a standard deviation apart
NOT_BY_LOT = 1e-4  # a p-value: with thirty controls, one fair trial in three hundred has such a one

# Clusters (Cameron and Miller)
FEWEST_CLUSTERS = 4  # with fewer, no method gives a range that holds
FEW_CLUSTERS = 10  # CR2 holds from here
FEW_CLUSTERS_FOR_CR1 = 30

# Effects for many small groups. The bias is about one part in the number of rows that each has.
VERY_SMALL_LEVELS = 4.5  # rows to a level of a logistic model: the bias is then near MUCH, or more
SMALL_LEVELS = 8  # and near SOME
SHORT_PANEL = 10  # periods, where the bias from a lagged outcome cannot be worked out

# Rows
VERY_FEW_ROWS = 20  # the search for patterns cannot judge fewer
FEW_ROWS = 30  # and misses nearly every fan up to here
VERY_SMALL_GROUP = 10  # one side of a study with very few rows
SOME_LOST = 0.05  # of the rows: fewer seldom move an answer (Schafer)
MANY_LOST = 0.25  # a limit, if they differ from the rest
MOST_LOST = 0.4  # a limit in any case
UNEVEN_LOSS = 0.05  # between two arms' shares lost
VERY_UNEVEN_LOSS = 0.15  # beyond what the usual standards for trials accept

# Predictors
OVERLAP = health.MARKED_VIF  # page 2 has words for the same two bounds
HIGH_OVERLAP = health.HEAVY_VIF
ALL_BUT_THE_SAME = 0.9  # the correlation at which one other column alone gives a VIF over 5
DECIDES = 0.97  # the area under the curve, from one column alone: true causes stay well under it

# Predictions
WEAK_R2 = 0.1  # on unseen rows: the misses are then within 5% of a guess's
WEAK_AUC = health.WEAK_AUC  # the same, for a yes/no outcome
USEFUL_MISS = 0.5  # of a guess's average miss: the model is then of use, however bad its worst few misses
USEFUL_AUC = 0.7  # the same for a yes/no outcome: "acceptable" in Hosmer and Lemeshow
OVERFIT = 1.15  # the error on unseen rows over that on fitted ones: beyond the noise of the folds
SHORT_COVERAGE = 0.1  # under the stated confidence: three times the misses that a 95% range claims
FAR_SHORT_COVERAGE = 0.25
HEAVY_MISSES = 0.5  # of the squared error, in the worst 5% of the rows; normal misses give 0.28

# Tests that a check makes of its own
SIGNIFICANT = 0.01  # a report makes several, and most of them should pass in a sound study
