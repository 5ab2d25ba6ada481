CREATE TABLE products (id INT PRIMARY KEY);

CREATE TABLE claims (id INT PRIMARY KEY, reference VARCHAR(8) NOT NULL UNIQUE);

CREATE TABLE claim_lines (
  id INT PRIMARY KEY,
  claim_id INT,
  label VARCHAR(8) NOT NULL,
  product_id INT NOT NULL,
  amount INT NOT NULL CHECK (amount > 0),
  FOREIGN KEY (claim_id) REFERENCES claims (id),
  FOREIGN KEY (product_id) REFERENCES products (id)
);
