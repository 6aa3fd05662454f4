"""Fitting: wrong pairs, lexicons, classifiers, feature selection and calibration."""
