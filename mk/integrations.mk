APT_PACKAGES += jq
LINTS += lint-java lint-web

.PHONY: lint-java lint-web plugins

plugins:
	scripts/install-plugins.sh

lint-java:
	scripts/install-packages.sh javac=default-jdk-headless mvn=maven
	mvn --batch-mode --no-transfer-progress --file integrations/maven-plugin checkstyle:check

# The tools live under .ci, where go's ./... does not look: some npm packages hold Go files.
WEB_TOOLS := .ci/web/node_modules/.bin

lint-web: .ci/web/node_modules/.package-lock.json
	$(WEB_TOOLS)/eslint --config .ci/web/eslint.config.mjs $(call tracked,*.js *.mjs *.css)
	$(WEB_TOOLS)/tsc --project .ci/web

.ci/web/node_modules/.package-lock.json: .ci/web/package-lock.json
	scripts/install-packages.sh npm=npm
	npm ci --prefix .ci/web --ignore-scripts --no-audit --no-fund

.PHONY: browser

field: browser

browser:
	scripts/install-packages.sh chromium=chromium
