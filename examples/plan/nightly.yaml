# Fails in claim 2, which has three lines for a product that does not exist. README.md says how to mend it.
name: nightly
url: jdbc:h2:./claims
options: {stopOnErrors: 2}
serial:
  - name: reference data
    restart: failedChildren
    parallel:
      - name: products
        scenario:
          - name: refresh
            tasks:
              - sql: CREATE TABLE IF NOT EXISTS products (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL)
              - load: {products: products.csv}
      - name: claim table
        scenario:
          - name: create
            tasks:
              - sql: CREATE TABLE IF NOT EXISTS claims (id INT PRIMARY KEY, filed DATE NOT NULL)
  - name: claims
    restart: failedTask
    scenario:
      - name: load
        tasks:
          - name: create the table of lines
            sql: |
              CREATE TABLE IF NOT EXISTS claim_lines (
                claim_id INT NOT NULL REFERENCES claims ON DELETE CASCADE,
                product_id INT NOT NULL REFERENCES products,
                amount DECIMAL(9, 2) NOT NULL)
          - load: {claims: claims.csv, claim_lines: claim_lines.csv}
      - name: report
        tasks:
          - name: total the claims
            sql: CREATE TABLE IF NOT EXISTS totals AS SELECT claim_id, SUM(amount) AS amount FROM claim_lines GROUP BY claim_id
