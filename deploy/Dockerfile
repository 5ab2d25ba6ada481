# The proxy. Build it in the unpacked archive, and name the database when you run it:
#
#   docker build -f deploy/Dockerfile -t winnow-proxy .
#   docker run -p 127.0.0.1:5433:5433 -v winnow:/var/lib/winnow --stop-timeout 30 \
#     winnow-proxy --target postgresql://db:5432
#
# The proxy checks the database's certificate. Add --target-ca for your own authority, or
# --target-tls off for a database without TLS.
FROM eclipse-temurin:21-jre

RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/winnow --shell /usr/sbin/nologin winnow \
 && install -d -m 0700 -o winnow -g winnow /var/lib/winnow

COPY LICENSE /opt/winnow/
COPY licenses /opt/winnow/licenses
COPY drivers /opt/winnow/drivers
COPY lib /opt/winnow/lib
COPY bin/winnow /opt/winnow/bin/
COPY deploy/container.properties /etc/winnow/proxy.properties

ENV PATH=/opt/winnow/bin:$PATH \
    JDK_JAVA_OPTIONS=-XX:MaxRAMPercentage=60
USER 10001:10001

# The reject file is here. It holds the only copy of the rows that were left out.
WORKDIR /var/lib/winnow
VOLUME /var/lib/winnow

EXPOSE 5433
HEALTHCHECK --start-period=20s --timeout=10s CMD ["bash", "-c", \
  "exec 3<>/dev/tcp/127.0.0.1/9464 && printf 'GET /health HTTP/1.0\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200 '"]
ENTRYPOINT ["winnow", "proxy", "--config", "/etc/winnow/proxy.properties"]
