package dev.winnow.internal.dialect;

/** Winnow's own codes for what is wrong with a row. Their names are stored in rejects. */
public enum ErrorCode {
  DUPLICATE_KEY,
  MISSING_PARENT,
  PARENT_REJECTED,
  NULL_VALUE,
  TOO_LONG,
  OUT_OF_RANGE,
  BAD_VALUE,
  CHECK_FAILED,
  EXCLUSION_VIOLATED,
  NO_PARTITION,
  TRIGGER_REFUSED,
  MALFORMED_RECORD,
  ROLLED_BACK
}
