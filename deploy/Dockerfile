# From the top of the checkout: docker build -f deploy/Dockerfile -t tallygate .

FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN mkdir /package && npm pack --pack-destination /package
WORKDIR /opt/tallygate
RUN npm install --prefix . --ignore-scripts --no-audit --no-fund /package/tallygate-*.tgz

FROM node:22-bookworm-slim
COPY --from=build /opt/tallygate /opt/tallygate
RUN install -d -o node -g node -m 700 /data
ENV PATH=/opt/tallygate/node_modules/.bin:$PATH HOST=0.0.0.0 PORT=3000 DATA_DIR=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tallygate"]
CMD ["start"]
