databaseChangeLog:
  - changeSet:
      id: tables
      author: winnow
      changes:
        - sqlFile:
            path: clean/V1__tables.sql
            relativeToChangelogFile: true
  - changeSet:
      id: products
      author: winnow
      changes:
        - sqlFile:
            path: clean/V2__products.sql
            relativeToChangelogFile: true
  - changeSet:
      id: repeated-product
      author: winnow
      context: bad-seed
      changes:
        - sqlFile:
            path: bad-seed/V3__repeated_product.sql
            relativeToChangelogFile: true
