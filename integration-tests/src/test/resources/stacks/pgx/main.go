// Runs the jobs that come on standard input, one JSON object a line, and answers each.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/jackc/pgx/v4"
)

type Line struct {
	ProductID int32 `json:"product_id"`
	Label     string
	Quantity  int32
}

type Order struct {
	Code, Customer string
	Lines          []Line
}

const (
	insertOrder = "INSERT INTO orders (code, customer) VALUES ($1, $2) RETURNING id"
	insertLine  = "INSERT INTO order_lines (order_id, product_id, label, quantity) VALUES ($1, $2, $3, $4)"
	tables      = `
CREATE TABLE products (id SERIAL PRIMARY KEY, name VARCHAR(20) NOT NULL);
CREATE TABLE orders (id BIGSERIAL PRIMARY KEY, code VARCHAR(20) NOT NULL UNIQUE, customer VARCHAR(20) NOT NULL);
CREATE TABLE order_lines (
  id BIGSERIAL PRIMARY KEY,
  order_id BIGINT NOT NULL REFERENCES orders ON DELETE CASCADE,
  product_id INT NOT NULL REFERENCES products,
  label VARCHAR(50) NOT NULL,
  quantity INT NOT NULL CHECK (quantity >= 0));
INSERT INTO products (name) VALUES ('bolt'), ('nut'), ('washer');
ALTER TABLE orders ADD lines_count INT NOT NULL DEFAULT 0`
)

var ctx = context.Background()

// An importer stores orders with their lines, and returns the orders' keys.
type importer func(pgx.Tx, []Order) []int64

var importers = map[string]importer{"batch": batch, "copyFrom": copyFrom, "unnest": unnest}

func batch(tx pgx.Tx, orders []Order) []int64 {
	parents, children := &pgx.Batch{}, &pgx.Batch{}
	for _, order := range orders {
		parents.Queue(insertOrder, order.Code, order.Customer)
	}
	keys := make([]int64, len(orders))
	results := tx.SendBatch(ctx, parents)
	for i, order := range orders {
		check(results.QueryRow().Scan(&keys[i]))
		for _, line := range order.Lines {
			children.Queue(insertLine, keys[i], line.ProductID, line.Label, line.Quantity)
		}
	}
	check(results.Close())
	check(tx.SendBatch(ctx, children).Close())
	return keys
}

func copyFrom(tx pgx.Tx, orders []Order) []int64 {
	var parents, children [][]any
	for _, order := range orders {
		parents = append(parents, []any{order.Code, order.Customer})
	}
	must(tx.CopyFrom(ctx, pgx.Identifier{"orders"}, []string{"code", "customer"}, pgx.CopyFromRows(parents)))
	var stored map[string]int64
	check(tx.QueryRow(ctx, "SELECT json_object_agg(customer, id) FROM orders").Scan(&stored))
	var keys []int64
	for _, order := range orders {
		key := stored[order.Customer]
		keys = append(keys, key)
		for _, line := range order.Lines {
			children = append(children, []any{key, line.ProductID, line.Label, line.Quantity})
		}
	}
	columns := []string{"order_id", "product_id", "label", "quantity"}
	must(tx.CopyFrom(ctx, pgx.Identifier{"order_lines"}, columns, pgx.CopyFromRows(children)))
	return keys
}

func unnest(tx pgx.Tx, orders []Order) []int64 {
	var codes, customers, labels []string
	var keys, owners []int64
	var products, quantities []int32
	for _, order := range orders {
		codes, customers = append(codes, order.Code), append(customers, order.Customer)
	}
	rows := must(tx.Query(ctx,
		"INSERT INTO orders (code, customer) SELECT unnest($1::text[]), unnest($2::text[]) RETURNING id", codes, customers))
	for i := 0; rows.Next(); i++ {
		var key int64
		check(rows.Scan(&key))
		keys = append(keys, key)
		for _, line := range orders[i].Lines {
			owners, products = append(owners, key), append(products, line.ProductID)
			labels, quantities = append(labels, line.Label), append(quantities, line.Quantity)
		}
	}
	check(rows.Err())
	must(tx.Exec(ctx, `INSERT INTO order_lines (order_id, product_id, label, quantity)
		SELECT * FROM unnest($1::bigint[], $2::int[], $3::text[], $4::int[])`, owners, products, labels, quantities))
	return keys
}

func load(conn *pgx.Conn, store importer, orders []Order) []int64 {
	tx := must(conn.Begin(ctx))
	keys := store(tx, orders)
	check(tx.Commit(ctx))
	return keys
}

func recipe(conn *pgx.Conn, orders []Order, scope string) (pgx.Rows, error) {
	err := conn.BeginFunc(ctx, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, scope); err != nil {
			return err
		}
		for _, order := range orders {
			var id int64
			if err := tx.QueryRow(ctx, insertOrder, order.Code, order.Customer).Scan(&id); err != nil {
				return err
			}
			lines := &pgx.Batch{}
			for _, line := range order.Lines {
				lines.Queue(insertLine, id, line.ProductID, line.Label, line.Quantity)
			}
			if err := tx.SendBatch(ctx, lines).Close(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return conn.Query(ctx, "SHOW winnow.rejects")
}

func crud(conn *pgx.Conn, orders []Order) []any {
	keys := load(conn, batch, orders[:2])
	seen := []any{keys, load(conn, copyFrom, orders[2:4]), load(conn, unnest, orders[4:])}
	tx := must(conn.Begin(ctx))
	exec := func(sql string, arguments ...any) {
		seen = append(seen, must(tx.Exec(ctx, sql, arguments...)).String())
	}
	exec(insertOrder, "new", "O'Neil \\ é")
	savepoint := must(tx.Begin(ctx))
	exec(insertLine, keys[0], 1, "undone", 1)
	check(savepoint.Rollback(ctx))
	exec("UPDATE order_lines SET quantity = quantity + $1", 1)
	exec("DELETE FROM orders WHERE id = $1", keys[1])
	check(tx.Commit(ctx))
	return append(seen, records(must(conn.Query(ctx, "SELECT * FROM orders ORDER BY id"))))
}

func upserts(conn *pgx.Conn) (keys []any) {
	for _, row := range records(must(conn.Query(ctx, `INSERT INTO orders (code, customer) SELECT unnest($1::text[]), $2
		ON CONFLICT (code) DO UPDATE SET customer = excluded.customer RETURNING id`, []string{"new", "newer"}, "both"))) {
		keys = append(keys, row["id"])
	}
	return keys
}

func failures(conn *pgx.Conn) []string {
	failure := func(_ any, err error) string { return err.Error() }
	must(conn.Exec(ctx, insertOrder, "taken", "first"))
	return []string{
		failure(conn.Exec(ctx, insertOrder, "taken", "second")),
		failure(conn.Exec(ctx, insertOrder, "long", "more than twenty letters")),
		failure(conn.Exec(ctx, insertLine, 999, 1, "orphan", 1)),
	}
}

func records(rows pgx.Rows) (all []map[string]any) {
	for rows.Next() {
		record := map[string]any{}
		for i, value := range must(rows.Values()) {
			record[string(rows.FieldDescriptions()[i].Name)] = value
		}
		all = append(all, record)
	}
	check(rows.Err())
	return all
}

type request struct {
	URL, Job  string
	Arguments []json.RawMessage
}

func run(job request) any {
	conn := must(pgx.Connect(ctx, job.URL))
	defer conn.Close(ctx)
	if job.Job == "migrate" {
		return must(conn.Exec(ctx, tables)).String()
	}
	var orders []Order
	var scope string
	for i, argument := range job.Arguments {
		check(json.Unmarshal(argument, []any{&orders, &scope}[i]))
	}
	switch job.Job {
	case "recipe":
		return records(must(recipe(conn, orders, scope)))
	case "crud":
		return crud(conn, orders)
	case "upserts":
		return upserts(conn)
	case "errors":
		return failures(conn)
	default:
		return load(conn, importers[job.Job], orders)
	}
}

func answer(job request) (reply map[string]any) {
	defer func() {
		if failure := recover(); failure != nil {
			reply = map[string]any{"error": fmt.Sprint(failure)}
		}
	}()
	return map[string]any{"result": run(job)}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	for requests := json.NewDecoder(os.Stdin); requests.More(); {
		var job request
		check(requests.Decode(&job))
		check(json.NewEncoder(os.Stdout).Encode(answer(job)))
	}
}
