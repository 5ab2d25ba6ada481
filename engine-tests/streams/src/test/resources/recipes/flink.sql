CREATE TABLE orders (id BIGINT, customer STRING, total INT) WITH (
  'connector' = 'jdbc',
  'driver' = 'dev.winnow.WinnowDriver',
  'url' = 'THE_URL',
  'table-name' = 'orders'
)
