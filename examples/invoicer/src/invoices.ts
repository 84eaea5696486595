import { Pool } from "pg";

const pool = new Pool();

export interface Invoice {
  id: string;
  email: string;
  cents: number;
}

export async function findOverdueInvoices(): Promise<Invoice[]> {
  const { rows } = await pool.query("select id, email, cents from invoices where due < now() and not paid");
  return rows;
}
