package dev.winnow.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import javax.sql.DataSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.database.JdbcBatchItemWriter;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.support.IteratorItemReader;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** A fault-tolerant step of Spring Batch, with a job repository that costs nothing. */
final class SpringBatchSkipping {
  private SpringBatchSkipping() {}

  static void load(Connection connection, Rows rows) throws JobInterruptedException {
    DataSource source = new SingleConnectionDataSource(connection, true);
    JdbcBatchItemWriter<Object[]> writer =
        new JdbcBatchItemWriterBuilder<Object[]>()
            .dataSource(source)
            .sql(rows.sql())
            .itemPreparedStatementSetter((row, insert) -> Way.bind(insert, row))
            .build();
    ResourcelessJobRepository repository = new ResourcelessJobRepository();
    JobParameters none = new JobParameters();
    StepExecution execution =
        repository.createStepExecution(
            "load",
            repository.createJobExecution(
                repository.createJobInstance("job", none), none, new ExecutionContext()));
    new ChunkOrientedStepBuilder<Object[], Object[]>("load", repository, Way.BATCH)
        .reader(new IteratorItemReader<>(rows.values()))
        .writer(writer)
        .transactionManager(new JdbcTransactionManager(source))
        .faultTolerant()
        .skip(DataAccessException.class)
        .skipLimit(rows.values().size())
        .build()
        .execute(execution);
    assertThat(execution.getStatus())
        .as("%s", execution.getFailureExceptions())
        .isEqualTo(BatchStatus.COMPLETED);
  }
}
