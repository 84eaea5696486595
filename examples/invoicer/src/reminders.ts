import axios from "axios";
import { findOverdueInvoices } from "./invoices";
import { formatCurrency } from "./money";

export async function sendReminders(mailer: string): Promise<void> {
  for (const invoice of await findOverdueInvoices()) {
    const text = `Invoice ${invoice.id} for ${formatCurrency(invoice.cents)} is due.`;
    await axios.post(mailer, { to: invoice.email, text });
    console.log("reminded", invoice.id);
  }
}
