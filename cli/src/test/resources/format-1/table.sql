CREATE TABLE rejects (
  format_version INT NOT NULL, id VARCHAR(36) NOT NULL, load_id VARCHAR(36) NOT NULL, checkpoint_name VARCHAR(200), commit_id VARCHAR(36),
  kind VARCHAR(200) NOT NULL, counted BOOLEAN NOT NULL, table_name VARCHAR(200) NOT NULL, table_schema VARCHAR(200),
  row_position BIGINT NOT NULL, hierarchy CLOB, row_values CLOB NOT NULL, generated_keys CLOB, value_types CLOB, time_zone VARCHAR(200),
  sql_state VARCHAR(200), vendor_code BIGINT, constraint_name VARCHAR(200), rejected_at TIMESTAMP NOT NULL, row_source CLOB,
  error_count BIGINT, error_descriptions CLOB, error_fields CLOB, error_codes CLOB, PRIMARY KEY (id)
);
INSERT INTO rejects VALUES (
  1, '00000000-0000-4000-8000-000000000001', '11111111-1111-4111-8111-111111111111', NULL, NULL,
  'INVALID', TRUE, 'claims', 'public', 1, 'claims(id=-1)', '{"name":"Zoë"}', '{"id":-1}', NULL, 'Asia/Tokyo',
  '22001', 22001, NULL, TIMESTAMP '2026-12-25 10:00:01', NULL, 1, '["name holds at most 9 characters"]', '["name"]', '["TOO_LONG"]'
), (
  1, '00000000-0000-4000-8000-000000000002', '11111111-1111-4111-8111-111111111111', NULL, NULL,
  'PARENT_REJECTED', TRUE, 'claim_lines', 'public', 2, 'claims(id=-1)',
  '{"claim_id":-1,"product_id":1,"amount":12.50,"due":"2026-12-25"}', NULL, '{"due":"date"}', 'Asia/Tokyo',
  NULL, 0, NULL, TIMESTAMP '2026-12-25 10:00:02', NULL, 1, '["the row for claims with id=-1 was rejected"]', '["claim_id"]', '["PARENT_REJECTED"]'
);
