# The fields and rules that came after the first release.
schema_version: 1
check_library_names: true
rules:
  stuck-group: {max_pending: 10, max_lag: 10, max_age: 1h, max_silence: 1h, level: error}
  expiry-storm: {max: 1%, max_keys: 10, level: warning}
families:
  - pattern: "events:*"
    owner: data
    rules: {stuck-group: {max_pending: 1, level: warning}}
