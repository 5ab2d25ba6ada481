# Runs the jobs that come on standard input, one JSON object a line, and answers each.
require "active_record"
require "json"

class Order < ActiveRecord::Base
  has_many :lines, dependent: :destroy
  accepts_nested_attributes_for :lines
end

class Line < ActiveRecord::Base
  self.table_name = "order_lines"
  belongs_to :order, counter_cache: true
end

module Jobs
  extend self

  def migrate(last_product)
    ENV["LAST_PRODUCT"] = last_product
    ActiveRecord::Migration.verbose = false
    ActiveRecord::MigrationContext.new("#{__dir__}/migrate", ActiveRecord::SchemaMigration).migrate
    nil
  end

  def create(orders)
    orders.map do |data|
      Order.create!(code: data[:code], customer: data[:customer], lines_attributes: data[:lines]).id
    end
  end

  def insert_all(orders, method = :insert_all!)
    result = Order.public_send(method, orders.map { |data| stamped(data.except(:lines)) })
    keys = result.rows.flatten
    keys = Order.pluck(:customer, :id).to_h.values_at(*orders.pluck(:customer)) if keys.empty?
    lines = orders.zip(keys).flat_map { |data, key| data[:lines].map { |line| line.merge(order_id: key) } }
    Line.public_send(method, lines)
    keys
  end

  def insert_all_new(orders) = insert_all(orders, :insert_all)

  def recipe(orders, scope)
    connection = Order.connection
    Order.transaction do
      connection.execute(scope)
      ids = orders.map do |data|
        Order.create!(code: data[:code], customer: data[:customer], lines_attributes: data[:lines]).id
      end
      Order.where(id: ids).ids.each { |id| Order.reset_counters(id, :lines) }
    end
    connection.exec_query("SHOW winnow.rejects").to_a
  end

  def crud(orders)
    seen = [create(orders[..1]), insert_all(orders[2..])]
    seen << Order.find_or_create_by!(code: "new") { |order| order.customer = "O'Neil \\ é" }.id
    first = Order.first
    first.with_lock do
      first.update!(customer: "changed")
      Order.transaction(requires_new: true) do
        first.lines.create!(product_id: 1, label: "undone", quantity: 1)
        raise ActiveRecord::Rollback
      end
      seen << first.lines.update_all("quantity = quantity + 1")
    end
    Order.second.destroy!
    seen << Order.joins(:lines).group(:id).order(:id).sum(:quantity)
  end

  def upserts
    target = Order.connection.supports_insert_conflict_target? ? { unique_by: :code } : {}
    both = Order.upsert_all(%w[new newer].map { |code| stamped(code: code, customer: "both") }, **target)
    if_new = Order.insert_all(%w[new newest].map { |code| stamped(code: code, customer: "if new") })
    (both.rows + if_new.rows).flatten
  end

  def errors
    Order.create!(code: "taken", customer: "first")
    [
      failure { Order.create!(code: "taken", customer: "second") },
      failure { Order.create!(code: "long", customer: "x" * 21) },
      failure { Line.create!(order_id: 999, product_id: 1, label: "orphan", quantity: 1) },
      Order.create_or_find_by!(code: "taken") { |order| order.customer = "third" }.customer
    ]
  end

  private

  def stamped(row) = row.merge(created_at: Time.now, updated_at: Time.now)

  def failure
    yield
    raise "It did not fail"
  rescue ActiveRecord::StatementInvalid => e
    "#{e.class}: #{e.message}"
  end
end

def run(request)
  ActiveRecord::Base.establish_connection(request[:url].sub(/^mysql:/, "mysql2:"))
  ActiveRecord::Base.descendants.each(&:reset_column_information)
  { result: Jobs.public_send(request[:job], *request[:arguments]) }
rescue StandardError => e
  { error: "#{e.class}: #{e.message}" }
ensure
  ActiveRecord::Base.remove_connection
end

$stdout.sync = true
$stdin.each_line { |line| puts JSON.generate(run(JSON.parse(line, symbolize_names: true))) }
