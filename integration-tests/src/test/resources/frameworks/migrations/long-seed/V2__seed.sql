INSERT INTO colours VALUES (1, 'red'), (2, 'green'), (3, 'vermilion'), (4, 'blue');
