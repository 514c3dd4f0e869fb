# One image for every role: `docker run IMAGE worker scorer`. docs/deploy.md says how to run it.
FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . ./
RUN npx tsc -p tsconfig.build.json --declaration false \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && find node_modules -type f \( -name '*.map' -o -name '*.d.ts' -o -name '*.d.[cm]ts' \) -delete \
  && mkdir bin && ln -s ../dist/cli/main.js bin/draftgate \
  && chmod +x dist/cli/main.js && chmod -R a+rX package.json config workers

FROM node:24-slim
WORKDIR /app
ENV NODE_ENV=production HOST=0.0.0.0 PORT=8080 PATH=/app/bin:$PATH
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json ./
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/workers/console/assets workers/console/assets
COPY --from=build /app/config config
# The user `node`, by number, which is what Kubernetes needs to see that it is not root.
USER 1000:1000
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.PORT + '/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["draftgate"]
CMD ["--help"]
