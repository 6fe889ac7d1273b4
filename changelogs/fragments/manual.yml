---
minor_changes:
  - The manual has twenty-one pages. Each topic starts with a complete example and its output, and troubleshooting goes by symptom.
    Most pages have new names, which ``README.md`` lists.
