//! Espalier's REST API and its panel.
