-- The table changes between two inserts, so the second needs its new definition.
INSERT INTO products VALUES (1);
ALTER TABLE products ADD name VARCHAR(20);
INSERT INTO products VALUES (2, 'Visit');
