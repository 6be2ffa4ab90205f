"""What each statistic means, written once for the pages' help, the report and the glossary."""

from regression_core.wording.messages import Stat

GLOSSARY = {
    "p-value": (
        "If there were no association at all, how often chance alone would give one this strong. "
        "A small value is evidence of an association. It does not say that the association is "
        "large, or that it is a cause; a large value does not show that there is none."
    ),
    "R²": (
        "The share of the variation in y that the model accounts for: 1 is perfect, and 0 is no "
        "better than the mean. On test rows it can be negative. A high R² does not show that the "
        "model has the right shape."
    ),
    "RMSE": (
        "Root mean squared error: the typical distance between a row's y and its prediction, in "
        "the units of y. Large misses count most. With weights, it is for a row of the median "
        "weight."
    ),
    "Range for one new y": (
        "The prediction interval: where a single new y at this x is likely to fall. It allows "
        "for the scatter of rows about the line, so more data does not shrink it to nothing."
    ),
    "Range for the line": (
        "The confidence interval: where the line itself, the average y at this x, is likely to "
        "lie. It narrows as rows are added."
    ),
    "Interpolation and extrapolation": (
        "Interpolation predicts among the x values that the model was fitted on. Extrapolation "
        "goes beyond them, where nothing shows that the pattern goes on and the ranges may be "
        "far too narrow."
    ),
    "Association and cause": (
        "A model shows that columns move together. Whether changing x would change y is another "
        "question: y may drive x, or something else may drive both. Only the way in which the "
        "data was gathered, such as an experiment, can settle it."
    ),
}

HELP = GLOSSARY | {
    "Rows used": "Rows that have a value in every column of the model. Any others are counted.",
    "Estimate": (
        "The change in y for a rise of 1 in the term (a day, for a date), or for a level beside "
        "its reference, with the other terms held fixed."
    ),
    "Log odds": "The change in the log odds of the class for a rise of 1 in the term.",
    "Odds ratio": "What a rise of 1 in the term multiplies the odds by. The interval is for this.",
    "Log rate": "The change in the logarithm of the rate for a rise of 1 in the term.",
    "Rate ratio": "What a rise of 1 in the term multiplies the rate by. The interval is for this.",
    "Variation explained": (
        "Deviance explained: the share of the misfit of one rate or share for all rows that this "
        "model removes. It stands in for R²."
    ),
    "Deviance": "The misfit of counts or shares, as RSS is of a line. Lower is better.",
    "Dispersion": (
        "Pearson's χ² over its degrees of freedom. For counts, 1 is the variance that chance alone "
        "gives, and 2 is twice that."
    ),
    "Std. error": "How much the estimate would vary from sample to sample.",
    "t": "The estimate over its standard error. The further from 0, the stronger the evidence.",
    "z": "The estimate over its standard error.",
    "Adjusted R²": "R² less a charge for each term, so that a useless column tends to lower it.",
    "F": "The variation explained over what chance alone would explain. Chance gives about 1.",
    "RSS": "Residual sum of squares: each row's miss, squared, all added up.",
    "MSE": "Mean squared error: RSS over the number of rows.",
    "MAE": "Mean absolute error: the average miss, whatever its direction.",
    "Residual SD": "The scatter about the line: like RMSE, but allowing for the terms fitted.",
    "Log-likelihood": "How probable the data is under the model. Higher is better.",
    "AIC": "Misfit plus a charge for each term. Lower is better, among models of the same rows.",
    "BIC": "Like AIC, with a heavier charge for each term.",
    "Pseudo R²": (
        "McFadden's: the share of the log loss of a model with no x that this model saves. It "
        "runs lower than R²; 0.2 is already a useful model."
    ),
    "Accuracy": (
        "The share of rows whose class is predicted rightly. A model must beat always guessing "
        "the commonest class."
    ),
    "Log loss": "How far the probabilities are from what happened. Lower is better; 0 is perfect.",
    "AUC": (
        "The chance that a row of the predicted class gets a higher probability than a row of "
        "the other. 0.5 is a coin toss and 1 is perfect."
    ),
    "Likelihood ratio": "Twice the gain in log-likelihood over a model with no x.",
    "Significance level": (
        "How small a p-value must be to count as clear evidence. It also sets every interval: "
        "0.05 gives 95% intervals."
    ),
    "Textbook figures": (
        "Classical errors throughout, as Excel and R's lm give them. They assume independent "
        "errors in one even bell, and are too sure where the data says otherwise."
    ),
    "Importance": (
        "Permutation importance: how much the error rises when a column's values are shuffled "
        "among the rows. Columns that overlap share their credit."
    ),
    "Residual": "A residual is actual less fitted. They should lie about zero, with no shape.",
    "Power of y": "The scale on which the curves add up: 1 is y itself, and 0 its logarithm.",
    "Model": (
        "A line is least squares. Flexible finds its own curves and pairs (a generalised additive "
        "model), and uses rows with gaps. Forecast follows a date's latest level, trend and "
        "seasons (exponential smoothing). The lines that resist outliers are Huber's and Tukey's. "
        "The named curves are nonlinear least squares: saturation is Michaelis-Menten, S-shaped "
        "growth is logistic, and dose-response is the four-parameter logistic (4PL). "
        "Counts are Poisson regression, and shares are binomial regression."
    ),
    "Test share": "The share of the rows that is hidden from the fit, and then predicted.",
    "Seed": "Picks the random test rows. The scores move with it; the verdict does not.",
    "Threshold": (
        "The probability past which the class is predicted. Lower it to miss fewer, raise it for "
        "fewer false alarms. Predict uses it too."
    ),
    "Precision": "Of the rows predicted to be a class, the share that are.",
    "Recall": "Of the rows that are a class, the share predicted to be.",
    "Baseline": (
        "What no x at all achieves on the test rows, by always predicting the training rows' mean, "
        "or their overall rate or share, or their shares of the classes."
    ),
    "Last time": "What repeating the latest training period achieves: the naive forecast.",
    **{
        f"A {cycle} ago": f"What repeating the last training {cycle} achieves: seasonal naive."
        for cycle in ("year", "week", "day")
    },
    "Next": "The forecast for the period after the last, with any other x at a typical value.",
    "Season": (
        "A pattern that comes round with the calendar or the clock. It adds a fixed amount, or "
        "multiplies, and so grows with the level."
    ),
    "One period ahead": (
        "The typical miss on the fitted rows, each forecast from the level just before it. Errors "
        "further ahead are larger."
    ),
    "Bias": "The mean of actual less predicted. Above zero, the model predicts too low.",
    "Coverage": "The share of the rows whose y lies inside its range for one new y.",
    "Difference": "The gap between the two things compared, in the number's own units.",
    "Cohen's d": "The difference in standard deviations: 0.2 is small, 0.5 medium and 0.8 large.",
    "η²": "Eta squared: the share of the variation that lies between the groups.",
    "Share explained": "Eta squared (η²): the share of the variation that lies between the groups.",
    "Partial η²": "A term's share of the variation that the other terms leave.",
    "df": "Degrees of freedom: how many independent pieces of information a figure rests on.",
    "Sum of squares": "The variation that a term accounts for; the residual is what is left.",
    "Mean square": "The sum of squares over its df.",
    "SD": "Standard deviation: how far a group's rows typically lie from its mean.",
    "Pair rows by": (
        "A column that names the same subject in every group, such as a patient's number. Each "
        "is then compared with itself, in a paired t-test or as repeated measures."
    ),
    "Average rows by": (
        "A column that names a subject with several rows in a group, such as an animal that was "
        "weighed each week. Each then counts once, as its rows are not separate evidence."
    ),
    "Second measurement": "It is subtracted from the number in each row, for a paired t-test.",
    "Assume equal spreads": (
        "Pools the two groups' spreads, as Student's t-test does. Welch's test, the default, is "
        "safe whether they are equal or not."
    ),
    "Durbin-Watson": "Near 2 when neighbouring rows' errors are unrelated; near 0 when alike.",
    "Omnibus": "Tests skew and kurtosis together. A small p-value means errors are not normal.",
    "Jarque-Bera": "Another test of normal errors, for large samples.",
    "Breusch-Pagan": "Koenker's form. A small p-value means that the spread changes with x.",
    "Skew": "0 for symmetric errors; above 0, the long tail is on the high side.",
    "Kurtosis": "3 for normal errors; more means that extreme errors are commoner.",
    "Condition number": "Large where columns nearly repeat each other, or differ much in scale.",
}


def stat(term: str, value: str, qualifier: str = "") -> Stat:
    return Stat(term + qualifier, value, HELP[term])
