package dev.winnow.it.frameworks;

import static dev.winnow.it.support.Cases.row;

import dev.winnow.it.frameworks.Claim.Line;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** A Spring Batch job that loads claims, and keeps its repository in the same data source. */
final class ClaimsJob {
  /** The order in which the writer sends a chunk's rows. */
  enum Order {
    CLAIM_BY_CLAIM,
    TABLE_BY_TABLE
  }

  private final DataSource source;
  private final Order order;
  private final PlatformTransactionManager transactions;
  private final JobRepository repository;

  ClaimsJob(DataSource source, Database kind, Order order) throws Exception {
    this.order = order;
    this.source = source;
    this.transactions = new JdbcTransactionManager(source);
    String schema = "schema-" + kind.name().toLowerCase(Locale.ROOT) + ".sql";
    new ResourceDatabasePopulator(new ClassPathResource("org/springframework/batch/core/" + schema))
        .execute(source);
    JdbcJobRepositoryFactoryBean factory = new JdbcJobRepositoryFactoryBean();
    factory.setDataSource(source);
    factory.setTransactionManager(transactions);
    factory.afterPropertiesSet();
    this.repository = factory.getObject();
  }

  /** Runs the job, or restarts it if its last run failed, and gives the step's outcome. */
  StepExecution run(
      List<Claim> claims, int chunkSize, Consumer<ChunkOrientedStepBuilder<Claim, Claim>> settings)
      throws Exception {
    var step =
        new ChunkOrientedStepBuilder<Claim, Claim>("load", repository, chunkSize)
            .reader(new RestartableReader(claims))
            .writer(writer())
            .transactionManager(transactions);
    settings.accept(step);
    Job job = new JobBuilder("claims", repository).start(step.build()).build();
    TaskExecutorJobOperator operator = new TaskExecutorJobOperator();
    operator.setJobRepository(repository);
    operator.setJobRegistry(new MapJobRegistry());
    operator.afterPropertiesSet();
    return operator.start(job, new JobParameters()).getStepExecutions().iterator().next();
  }

  /** Both writers keep {@code assertUpdates} on, as it is by default. */
  private ItemWriter<Claim> writer() {
    ItemWriter<Claim> claims =
        writerOf(SpringClaims.INSERT_CLAIM, claim -> row(claim.id(), claim.reference()));
    ItemWriter<Line> lines =
        writerOf(SpringClaims.INSERT_LINE, line -> SpringClaims.values(line, line.claimId()));
    if (order == Order.TABLE_BY_TABLE) {
      return chunk -> {
        claims.write(chunk);
        lines.write(new Chunk<>(Claim.linesOf(List.copyOf(chunk.getItems()))));
      };
    }
    return chunk -> {
      for (Claim claim : chunk) {
        claims.write(Chunk.of(claim));
        lines.write(new Chunk<>(claim.lines()));
      }
    };
  }

  private <T> ItemWriter<T> writerOf(String sql, Function<T, Object[]> values) {
    return new JdbcBatchItemWriterBuilder<T>()
        .dataSource(source)
        .sql(sql)
        .itemPreparedStatementSetter((item, insert) -> Cases.bind(insert, values.apply(item)))
        .build();
  }

  private static final class RestartableReader
      extends AbstractItemCountingItemStreamItemReader<Claim> {
    private final Iterator<Claim> claims;

    RestartableReader(List<Claim> claims) {
      this.claims = claims.iterator();
      setName("claims");
    }

    @Override
    protected Claim doRead() {
      return claims.hasNext() ? claims.next() : null;
    }

    @Override
    protected void doOpen() {}

    @Override
    protected void doClose() {}
  }
}
