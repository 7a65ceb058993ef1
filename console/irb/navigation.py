CONSENT_PANELS = ["console/irb/panel.html"]
