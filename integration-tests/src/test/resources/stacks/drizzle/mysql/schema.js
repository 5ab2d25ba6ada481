const { sql } = require('drizzle-orm');
const { mysqlTable, int, varchar, check } = require('drizzle-orm/mysql-core');

const id = () => int().primaryKey().autoincrement();
const text = (length) => varchar({ length }).notNull();

const products = mysqlTable('products', { id: id(), name: text(20) });
const orders = mysqlTable('orders', {
  id: id(),
  code: text(20).unique(),
  customer: text(20),
  lines_count: int().notNull().default(0),
});
const lines = mysqlTable(
  'order_lines',
  {
    id: id(),
    order_id: int()
      .notNull()
      .references(() => orders.id, { onDelete: 'cascade' }),
    product_id: int()
      .notNull()
      .references(() => products.id),
    label: text(50),
    quantity: int().notNull(),
  },
  () => [check('quantity_check', sql`quantity >= 0`)],
);

module.exports = { products, orders, lines };
