schema_version: '0.1'
id: {id}
rule_version: 1
title: {title}
# A rule whose status is `draft` never fires, so a new one starts as `experimental`.
status: experimental
maturity: experimental
severity: {severity}
author: {author}
date: '{date}'
