import { annotated, group, secret } from "../support/estate.ts";

const maker =
  (apiVersion, kind, defaultName, defaults = {}) =>
  (name = defaultName, spec = {}, metadata = {}) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: "default", ...metadata },
    spec: JSON.parse(JSON.stringify({ ...defaults, ...spec })),
  });

const passwordIn = (name) => ({ name, key: "password" });
export const rotated = (object, request) => annotated(object, { "lazuli.dev/rotate": request });

export const password = maker("secrets.lazuli.dev/v1alpha1", "Password", "admin");
export const application = maker("entra.azure.com/v1", "Application", "shop", { displayName: "Shop" });
export const principal = maker("entra.azure.com/v1", "ServicePrincipal", "shop", { owner: { name: "shop" } });
export const entraGroup = maker("entra.azure.com/v1", "SecurityGroup", "ops", {
  displayName: "Ops 'n' more",
  mailNickname: "ops",
});

const exported = {
  operatorSpec: {
    secretExpressions: [
      {
        name: "login",
        value:
          "{'url': secret.connectionString, 'host': secret.host, 'port': secret.port, 'username': secret.username, 'password': secret.password}",
      },
    ],
  },
};
const user = (group, owner) =>
  maker(`${group}.azure.com/v1`, "User", "app", {
    owner: { name: owner },
    localUser: { password: passwordIn("app") },
    ...exported,
  });
const administered = {
  owner: { name: "rg" },
  location: "westeurope",
  administratorLogin: "shopadmin",
  administratorLoginPassword: passwordIn("admin"),
};

export const postgresUser = user("dbforpostgresql", "pgshop");
export const mysqlUser = user("dbformysql", "myshop");
export const sqlUser = user("sql", "orders");
export const mysqlServer = maker("dbformysql.azure.com/v1api20231230", "FlexibleServer", "myshop", {
  ...administered,
  version: "8.0.21",
  sku: { name: "Standard_B1ms", tier: "Burstable" },
});
export const mysqlDatabase = maker("dbformysql.azure.com/v1api20231230", "FlexibleServersDatabase", "orders", {
  owner: { name: "myshop" },
});
export const sqlServer = maker("sql.azure.com/v1api20211101", "Server", "sqlshop", administered);
export const sqlDatabase = maker("sql.azure.com/v1api20211101", "ServersDatabase", "orders", {
  owner: { name: "sqlshop" },
  location: "westeurope",
});

export const ADMIN_PASSWORD = "Admin-marker-1";
export const base = () => [group(), secret("admin", { password: ADMIN_PASSWORD })];
