databaseChangeLog:
  - changeSet:
      id: colours
      author: test
      changes:
        - sqlFile: {path: long-seed/V1__colours.sql, relativeToChangelogFile: true}
  - changeSet:
      id: seed
      author: test
      changes:
        - sqlFile: {path: long-seed/V2__seed.sql, relativeToChangelogFile: true}
