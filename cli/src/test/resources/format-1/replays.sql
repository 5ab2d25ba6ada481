CREATE TABLE winnow_replays (
  format_version INT NOT NULL, id VARCHAR(36) NOT NULL, load_id VARCHAR(36), table_schema VARCHAR(200), table_name VARCHAR(200),
  row_position BIGINT, row_keys CLOB, replayed_at TIMESTAMP, PRIMARY KEY (id)
);
INSERT INTO claims (id, name) VALUES (40, 'earlier');
INSERT INTO winnow_replays VALUES (
  1, '00000000-0000-4000-8000-000000000001', '11111111-1111-4111-8111-111111111111', 'public', 'claims', 1,
  '{"row":{},"generated":{"id":-1},"given":{"id":40},"types":{"id":""}}', TIMESTAMP '2026-12-25 11:00:00'
);
