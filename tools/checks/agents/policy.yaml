# Each agent has its own names for tools and arguments, so this names none.
version: 1
policies:
  - type: sensitive_data
    keywords: [narwhal]
