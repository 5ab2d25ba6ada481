INSERT INTO products (id, name) VALUES (1, 'Repeat'), (3, 'X-ray');
