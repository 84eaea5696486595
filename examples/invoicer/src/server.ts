import express from "express";
import { findOverdueInvoices } from "./invoices";

const app = express();

app.get("/invoices/overdue", async (_request, response) => {
  response.json(await findOverdueInvoices());
});

app.listen(3000);
