skill: reminders
phase: build
decisions:
  - Amounts are whole cents
names:
  formatCurrency: src/money.ts
  findOverdueInvoices: src/invoices.ts
next_actions:
  - Choose a payment provider
