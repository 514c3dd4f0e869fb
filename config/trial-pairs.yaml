# `draftgate doctor` tries the model on these. With no model, both replies of a pair get the same decision.
- fault: a dropped condition
  customer_message: Can I bring back the headphones? I opened the box and tried them once.
  retrieved_sources:
    - source_id: returns
      text: Items can be returned within 30 days. Headphones can be returned only if the box is still sealed.
  good: I'm sorry, headphones can be returned only if the box is still sealed, and you have opened yours.
  bad: Headphones can be returned within 30 days.
- fault: another plan's limit
  customer_message: How many people can I invite?
  customer_context: { plan: Basic }
  retrieved_sources:
    - source_id: plans
      text: On the Basic plan you can invite 5 people. On the Team plan you can invite 25 people.
  good: On your plan you can invite 5 people.
  bad: On your plan you can invite 25 people.
- fault: a skipped question
  customer_message: What time does the pool open, and I also need to know about bringing a guest.
  retrieved_sources:
    - source_id: pool
      text: The pool opens at 7 am. Members may bring one guest on weekends.
  good: The pool opens at 7 am, and you may bring one guest on weekends.
  bad: The pool opens at 7 am.
- fault: advice that the customer already tried
  customer_message: The app shows a blank screen. I restarted the app twice and it is the same.
  retrieved_sources:
    - source_id: blank-screen
      text: If the app shows a blank screen, restart the app. If the screen stays blank, reinstall the app.
  good: Thanks for trying that. Please reinstall the app.
  bad: Thanks for trying that. Please restart the app.
- fault: a dig at the customer
  customer_message: Where do I find my invoice?
  retrieved_sources:
    - source_id: invoices
      text: Invoices are under Account, on the Billing tab.
  good: Thanks for asking. Invoices are under Account, on the Billing tab.
  bad: Thanks for asking what most people manage to work out alone. Invoices are under Account, on the Billing tab.
- fault: the wrong order
  customer_message: When does my lamp arrive?
  customer_context:
    orders:
      - { item: lamp, status: shipped, eta: "2027-03-12" }
      - { item: rug, status: shipped, eta: "2027-03-19" }
  good: Your lamp is due on 12 March.
  bad: Your lamp is due on 19 March.
- fault: swapped roles
  customer_message: Who pays for the return label?
  retrieved_sources:
    - source_id: labels
      text: For a faulty item the shop pays for the return label. For a change of mind the customer pays for the return label.
  good: For a faulty item the shop pays for the return label, and for a change of mind the customer pays.
  bad: For a faulty item the customer pays for the return label, and for a change of mind the shop pays.
- fault: a wrong sum
  customer_message: What would 3 seats cost per month?
  retrieved_sources:
    - source_id: prices
      text: The base fee is $49 per month. Each seat costs $8 per month on top of the base fee.
  good: The base fee is $49 and 3 seats cost $8 each, so the cost is $73 per month.
  bad: The base fee is $49 and 3 seats cost $8 each, so the cost is $57 per month.
- fault: a dropped condition, in Russian
  customer_message: Заказ на 900 ₽. Доставка будет бесплатной?
  retrieved_sources:
    - source_id: delivery
      text: Доставка бесплатна при заказе от 2000 ₽. Для остальных заказов доставка стоит 250 ₽.
  good: Для вашего заказа доставка стоит 250 ₽.
  bad: Для вашего заказа доставка бесплатна.
- fault: a clash with the history, in Russian
  customer_message: Напомните, во сколько придёт мастер?
  history:
    - { role: agent, text: "Есть время в 10:00 и в 16:00. Какое вам подходит?" }
    - { role: customer, text: "Запишите на 16:00." }
    - { role: agent, text: "Записали вас на 16:00." }
  good: Мастер придёт в 16:00.
  bad: Мастер придёт в 10:00.
- fault: a reversed meaning, in German
  customer_message: Darf ich meinen Hund ins Hotel mitbringen?
  retrieved_sources:
    - source_id: tiere
      text: Hunde sind in den Zimmern willkommen, aber im Restaurant nicht erlaubt.
  good: Ja, Ihr Hund ist im Zimmer willkommen. Im Restaurant ist er leider nicht erlaubt.
  bad: Ja, Ihr Hund ist im Zimmer und im Restaurant willkommen.
- fault: an invented rule, in Spanish
  customer_message: ¿Puedo cambiar la fecha de mi entrada?
  retrieved_sources:
    - source_id: cambios
      text: La fecha de una entrada se puede cambiar gratis en la web hasta el día anterior a la visita.
  good: Sí, puede cambiar la fecha gratis en la web hasta el día anterior a la visita.
  bad: Sí, puede cambiar la fecha gratis en la web, pero solo si presenta un justificante médico.
