"""The estimators, as people read them. Frames, CSV and JSON have the keys."""

ESTIMATOR_NAMES = {
    "raw": "real result",
    "equity": "all-in adjusted",
    "ols_raw": "slope of the graph",
    "ols_equity": "slope, all-in adjusted",
    "hios_start_raw": "fair starting hands",
    "hios_start_equity": "fair starting hands, all-in adjusted",
    "hios_flop_raw": "fair flops",
    "hios_flop_equity": "fair flops, all-in adjusted",
    "lasso": "starting hands' luck taken out",
    "card_luck": "card luck taken out",
    "corrected": "the run's correction for luck",
}
