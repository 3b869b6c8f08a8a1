"""The usual limits on the risk of re-identification, each with its source."""

_ONTARIO = "Ontario's privacy commissioner, De-identification Guidelines for Structured Data"
THRESHOLDS = {
    0.1: f"{_ONTARIO}: a low invasion of privacy",
    0.09: "Health Canada and the European Medicines Agency, for the public release of clinical data",
    0.075: f"{_ONTARIO}: a medium invasion of privacy",
    0.05: f"{_ONTARIO}: a high invasion of privacy",
}
