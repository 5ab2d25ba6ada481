CREATE TABLE orders (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  reference VARCHAR(20) NOT NULL UNIQUE,
  status VARCHAR(10),
  version INT NOT NULL
);
CREATE TABLE order_lines (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  order_id BIGINT,
  label VARCHAR(255),
  quantity INT NOT NULL CHECK (quantity > 0),
  FOREIGN KEY (order_id) REFERENCES orders (id)
);
