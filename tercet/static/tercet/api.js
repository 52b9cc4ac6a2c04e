const { schema, csrf } = document.querySelector("#api").dataset;

SwaggerUIBundle({
  dom_id: "#api",
  url: schema,
  validatorUrl: null, // or the page would send the schema's address to another host
  defaultModelsExpandDepth: 0,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = csrf;
    return request;
  },
});
