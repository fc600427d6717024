"""Logs each notice of the budget that is over its limit."""

import base64
import json

import functions_framework


@functions_framework.cloud_event
def on_budget(event):
    notice = json.loads(base64.b64decode(event.data["message"]["data"]))
    if notice["costAmount"] > notice["budgetAmount"]:
        print(json.dumps({"severity": "WARNING", "message": "over budget", **notice}))
