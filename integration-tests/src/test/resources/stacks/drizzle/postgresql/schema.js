const { sql } = require('drizzle-orm');
const { pgTable, integer, varchar, check } = require('drizzle-orm/pg-core');

const id = () => integer().primaryKey().generatedAlwaysAsIdentity();
const text = (length) => varchar({ length }).notNull();

const products = pgTable('products', { id: id(), name: text(20) });
const orders = pgTable('orders', {
  id: id(),
  code: text(20).unique(),
  customer: text(20),
  lines_count: integer().notNull().default(0),
});
const lines = pgTable(
  'order_lines',
  {
    id: id(),
    order_id: integer()
      .notNull()
      .references(() => orders.id, { onDelete: 'cascade' }),
    product_id: integer()
      .notNull()
      .references(() => products.id),
    label: text(50),
    quantity: integer().notNull(),
  },
  () => [check('quantity_check', sql`quantity >= 0`)],
);

module.exports = { products, orders, lines };
